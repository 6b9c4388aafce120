// Words that say little about a skill's subject. One form stands for all of a word's endings.

/** They could stand in any skill: the commonest words, those of process and of personas, and those of every shell session. */
export const GENERIC_WORDS = `
  ability able abort about absolutely acceptance access accomplish accordingly accuracy achieve across action active
  actual acumen add additional adequate adhere advice advise after afterwards against agent agile ago ahead aim all
  allow almost along already alright also although altogether always ambiguity ambition amend amet amiss among analyse
  analyze and anomaly answer anticipate any anybody anyone anything anyway apologize appendix applicable applied
  applies approach appropriate are aren arise arrange articulate artifact aside ask assess assist assumptions
  assurance assure attempt attention author auto automated available avoid award away back backup bar based baz before
  began beginner begun behavior below benefit best between bin block blocker boilerplate both brainstorm break breath
  brilliant broke brought build built but call calm came can capabilities capture careful cargo case cat cause caveat
  celebrate certain challenge champion change check checklist checkout checkpoint cheerful chmod choose chose
  circumstance claim clarify clarity clean clear coach code coherent collaborate colleague com command comments common
  compare competent complex compose comprehend concept concise conclude concrete condition conduct confident config confirm
  connect conscientious consider consistent console const constraints consultant contains content context continue
  control copy core correct cost couldn count courteous covers craft craftsman create creation critical cross crucial
  culture curious current custom cwd data day deadline deal decade decide decision deep def default define delete
  deliberate delight deliver describe despite details detect determine dev development devise didn different difficult
  diligent direct discard discipline discover discrepancy distinguished does doesn dolor don doso dosomething double
  doubt due during each eager earlier echo edge edit effect efficient effort elegant elif else elsewhere empathy
  emphasize empower enable encounter end endeavor engagement enhance enjoy ensure enthusiastic errant error esac
  escalate etc ethical euo evaluate even eventually every everything exact examine example exceed excel excellence
  excite execute exist exit expected experience expert explain explicit explore extensive external extra extract
  facilitate fail failure fair faithful fallback false familiar faq far fast fault feasible felt few fifteen fifth
  file final finalise find findings fine finish firm first fit five fix fixme flag flaw flawless flow fluent fluff
  focus follow foo for forget format found fourth from fulfill full func function fundamental further gap gather gave
  generate gently get gitignore give given glance glossary goal gone good got group guidance guide guidelines guru
  habit had half halfway halt hand handle happen happy has hasn have haven held hello help helpful her high highest
  him his history holistic home honesty hope hostname hour how however humble hundred idea ideal identify ignore
  imagine immediately impact implement import improve include indeed industry inform ingenious initial innovation
  inputs insight inspect inspire install instead instructions intent interactive internal into introduction invaluable
  ipsum isn issues iterate its job journey judgement judgment just keen keep kept key knew knowledge label lah large last late  last layer learn led legendary less lesson let level life like limit limitations line list little live load local
  logic long look loop lorem lost love main maintainable make manage manager mandate manual map match max maxdepth
  maximize may maybe measure mentor message method meticulous milestone mind mindful mindset minute missing mission
  mistakes mkdir mode momentum month more moreover most motivation move much multi multiple must myself name neat
  necessary need neither never new next nice ninja nobody non nor not nothing novel now npm npx nuance number object
  obstacle obtain occur off okay omission once one oneline ongoing only onto open operation opinion opportunities
  optimise options order organise other out outcome outline output over oversight overview own parameters part pass
  passion path patient patterns people per perform persist person phase phd phrase pioneer pipefail pitfalls plan please pnpm
  point polite porcelain positive post practical pragmatic pre precision prefer preliminary prepare prerequisites
  present pride primary principal printenv printf println priority problem proceed process professional proficient
  project proper proud proven provide purpose pwd pytest qualified quality questions quick quiet quite qux ran rate raw read
  readability readiness real reason reassess reattempt recap recheck recommended reconsider redo reduce reevaluate
  reference refine reflection regard related relative relentless relevant remove renowned repeat replace report
  reputation request required rerun resilient resolve resources response rest result resume retrospective retry return
  reusable revert review revise revisit right rigor rigorous risk rmdir roadmap robust rockstar role rollback root routine row
  rules run rush safe said same sanity satisfaction save say scenario scope seasoned second section see seek seem
  select self sense sensible separate sequence serious set setup shall shared she ship short should show signal simple
  since single situation six size skill skip sleep smooth solid solve someone something sometimes somewhat soon sought
  sound source specific stack staff stage stakeholder standard start stash stat status stderr stdout steady step still
  stop straightforward strategy strength strive structure stuck stumble style subtask succeed success sudo suggest
  suitable summary superb supervisor support surprise suspicious synergy system tackle tactic tail take takeaway taken
  talent talk target task tbd teach teammate technical ten text than thank that the their them themselves then there
  therefore these things think thirty thorough thought thousand through thus tick tidy time tips tmp today todo told
  too took tool top touch toward track tradeoff transparent treat tree triage tricky tried trigger trouble true
  trustworthy try twenty twice two type typo ultimately unable uname unclear under understand undertake undo
  unexpected unless unmet unresolved unsure until update upfront uphold uptime urgency usage use used useful user
  using usr usual validate value var variable verification verify version veteran via vision vital voice wait want
  warm was wasn week weigh went weren what when where which whichever while whoami whoever whole whom whose why will
  wisdom wise wish with within without wizard won wonder wording work workflow world wouldn write wrong wrote xxx yarn
  year yet you your`;

/** Skills on many subjects use these, so they count only where the rest of the skill bears them out. */
export const COMMON_WORDS = `
  above abstract accessible account accumulate acknowledge act activate activity adapt address adjust adoption
  advanced affect again aggregate agree agreement alert align alignment alone alongside alternative annotations
  announce another anti api appear approval architecture area args argument around aspect assert assessment assign
  assume async attach average await aware awareness background bad balance baseline bash basic batch beats because
  become been begin behind being benchmark beta better beyond blind body boolean bottom bound boundaries box branch
  brand brief bring broad broader broken budget bug builder bullet bypass cache calculate candidate cannot canonical
  cap care catch category central chain changelog characters chars choice chosen class classify claude cleanup cli
  client close codebase collect combine commit community compact compatibility compile component compute
  concerns concurrent conflict confuse cons consent constant consume contract contribute conventions convert
  coordination corresponding could counter coverage cpu crash credentials criteria cut cycle database date debug
  declare decorative dedicated deduplicate defense definitions degrade delay delegate deletion demand demo
  demonstrates dependency deploy deployment deprecated depth derived design desired destructive diagnosis did diff
  dimensions dir disable discuss disk display distribution dive docker docs document doing domain down download
  downstream draft drive driven drop dry dump duplicate duration dynamic early easier easy ecosystem educate either
  elements eliminate email empty encourage enforce engineer enough enter enterprise entire entry env environment
  equivalent escape especially essential establish estimate event everyone everywhere evidence evolve except excessive
  exclude exclusion exec exhaustion expand expensive expiry explanation expose exposure extend facing fact factor fall
  faster feature feedback feel fetch field filename filter flexible focused folder force form formal forward
  foundation four framework free frequently fresh friendly future gate generic genuinely git github global goes
  governs gracefully grade great grep ground grow growth guarantees guard guardrails guess handlers handoff hard
  hardcode head health heavy helper hidden hide hierarchy higher highlight hint hit horizon hot https human hypothesis
  idempotent image implicit incomplete inconsistent incorrect increase incremental independent index indicate
  individual infer info inherit init inject inline insert inside instant insufficient integration intelligent intended
  interest interface intermediate interpret interval invalid invent invest invocation invoke involves isolated item
  itself join json keywords kill know known lack lands language larger later latest launch lazy lead leaders leak
  least leave left length leverage library license lifecycle link lint listen literal locate location lock log logical
  longer lookup loss low lower machine made magic maintenance major many mark markdown master material matters maximum
  meaningful means mechanism medium meet members memory mentions merge met meta metadata metrics mid might min minimal
  minimize minimum minor mismatch mit mitigation mix model modern modifier modify module monitor narrate narrow native
  natural near negative negotiable nested net network node noise normal notice observed obvious offer official often
  old omit opt oriented origin otherwise our outdated outside overall overhead overlap override overwrite owner
  ownership package page paid pair paragraph parallel params parent partial partner past pause pending percentage
  perfect period permanent permissions perspective philosophy pick pin pip place placeholder plain platform
  playbook plugin plus policy polish poor possible potential power predict prefix preserve pressure prevent preview
  previous print prior private pro proactive probably procedure proceeding product profile program progress promise
  promote prompt proof propose protect prototype prove public pull push put python quantity query quote raise random
  range rank rather rationale reach reader readme rebuild receive recent recognize record recovery recurring redundant
  refactor refresh regression regular reject release reliable rely remain remediation remember remind reply repo
  repository represent reproduce reset resolution respect restart restate restrict retrieve reuse reveal
  reverse rewrite rich rollout round route runner safety sample sanitize scaffold scale scan schema score scratch
  script search secrets secure security seen send sensitive sent sentence series serve server service session settings
  severity shape sharp shell shift shortcut shown side sign significant silent similar simpler simplify simulate slow
  small smaller snippets software solution some sort space span speak spec special speed spend split spot src stable
  stale startup statement stay store strict string strings strong sub subject submit substitute such sufficient suite
  suppress surface survive switch symptom sync synchronous syntax synthesis table tags team tech technology tell
  template temporary terminal terms test testable third those three threshold throw timeline timeout title together
  token toolkit topic total trace trail transitions translate trend trust truth tune turn tutorials txt typical
  unavailable uncertain unchanged underlying unified unique unit unknown unnecessary unrelated upgrade upstream url
  utility utilize vague valid variant variations verbose very view violations visibility visible visual walk warn
  warnings waste watch way weak web weight well were whether who wide win window worker workspace worth would wrap
  wrapper written www yaml yes yourself zero`;

/** Common in bodies, but in a description each names a line of work. */
export const FIELD_WORDS = `
  api architecture bash branch bug cache changelog cli commit compile database debug deploy deployment diff docker
  email git github json lint markdown merge plugin python readme refactor regression release schema security yaml`;
