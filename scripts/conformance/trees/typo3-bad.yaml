# A neglected TYPO3 extension.
files:
  .ddev/config.yaml: |
    type: laravel
    php_version: "7.4"
  .github/workflows/ci.yml: |
    on:
      push:
    jobs:
      label:
        steps:
          - uses: actions/labeler@v2
  .php-cs-fixer.php: |
    <?php
  SECURITY.md: |
    To be written.
  CHANGELOG.md: |
    ## [0.1.0]
  Classes/Adapter/OldScanner.php: |
    <?php
    class OldScanner implements ScannerInterface {}
  Classes/Adapter/ScannerInterface.php: |
    <?php
    interface ScannerInterface extends SingletonInterface {}
  Classes/Domain/Model/Book.php: |
    <?php
    enum State {}
    #[ORM\Entity]
    final readonly class Book
    {
        /**
         * @deprecated
         */

        // Still read somewhere.
        public const LENT = self::LENT;
    }
  Classes/Domain/Repository/BookRepository.php: |
    <?php
    $query->equals('shelf_mark', $mark);
  Classes/Service/CatalogClient.php: |
    <?php
    use Imaging\Reader;
    class CatalogClient
    {
        public function __construct(private readonly OldScanner $scanner) {}
        public function read(Reader $reader)
        {
            // @phpstan-ignore method.notFound
            if (method_exists($reader, 'open')) echo $reader;
            if ($this->cache->has('list')) shell_exec('ls');
            libxml_disable_entity_loader(false);
            GeneralUtility::makeInstance(Book::class, LIBXML_NOENT | LIBXML_DTDLOAD);
            header('Access-Control-Allow-Origin: *');
            throw new \RuntimeException('no');
        }
    }
  Classes/ViewHelpers/CoverViewHelper.php: |
    <?php
  Configuration/RTE/Old.yml: |
    preset: CKEditor4
  Configuration/Services.yaml: |
    services: {}
  Configuration/TCA/tx_shelf_book.php: |
    <?php
    return [
        'ctrl' => ['sortby' => 'sorting'],
        'label' => 'LLL:EXT:shelf/Resources/Private/Language/locallang.xlf:book.gone',
        'config' => ['foreign_table' => 'pages'],
    ];
  Configuration/page.tsconfig: |
    mod.shelf = 1
  Documentation/Index.rst: "Shelf\n\tmailto:desk@shelf.invalid\n.. code-block:: plantuml\n   :lines: 1\nfindByIdentifier\n"
  Documentation/old/long.rst: "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n"
  Documentation/guides.xml: |
    <guides/>
  Documentation/shot.gif: |
    GIF
  README.md: |
    # Shelf
  Resources/Private/Language/locallang.xlf: |
    <trans-unit id="book.title"/>
  Resources/Private/Templates/List.html: |
    <script>{book.title}</script>
  Resources/Public/Css/shelf.css: |
    body { color: red; }
  Resources/Public/Icons/Extension.png: |
    PNG
  Resources/Public/Images/netresearch-logo.png: |
    PNG
  Resources/Public/JavaScript/Ckeditor/old.js: |
    import $ from "jquery";
    $(eval(code), new Function(code));
    localStorage.setItem("session", id);
  Tests/Functional/BookTest.php: |
    <?php
  Tests/Unit/BookTest.php: |
    <?php
  codecov.yml: |
    coverage:
      status:
        patch:
          default:
            target: 100%
  composer.json: |
    {
      "name": "Shelf",
      "type": "typo3-cms-extension",
      "authors": [{ "name": "Acme" }],
      "require": { "imaging/reader": "^2 || ^3", "acme/any": "*" },
      "suggest": { "acme/typo3-ci-workflows": "later" }
    }
  composer.lock: |
    {}
  ext_emconf.php: |
    <?php
    $EM_CONF['shelf'] = [];
  ext_localconf.php: |
    <?php
    $hooks['processDatamapClass'][] = Book::class;
  fractor.php: |
    <?php
  infection-full.json5: |
    { "minMsi": 70 }
  infection.json5: |
    { "minMsi": 40, "minCoveredMsi": 9 }
  packages/site/Configuration/Sets/Site/setup.typoscript: |
    page.cssInline.10.value = p { color: red !important }
  phpstan-baseline.neon: |
    parameters:
      ignoreErrors:
        - message: e1
        - message: e2
        - message: e3
        - message: e4
        - message: e5
        - message: e6
        - message: e7
        - message: e8
        - message: e9
        - message: e10
        - message: e11
  phpstan.neon: |
    parameters:
      level: 3
  playwright.config.ts: |
    export default { projects: [{ name: "chromium" }] };
  rector.php: |
    <?php
    return [Levels::UP_TO_TYPO3_11];
  scripts/check-guides-xml-version-sync.sh: |
    set -euo pipefail
    grep -q '<project version=' Documentation/guides.xml
git:
  - [tag, v0.1.0]
  - [commit, -q, --allow-empty, -m, next]
  - [tag, v0.2.0]
