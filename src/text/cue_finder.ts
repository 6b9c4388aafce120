// Finds many short texts in one pass, at one table lookup a character (Aho and Corasick's automaton).
// A regex with as many alternatives is several times slower.
const OTHER = 0;
const SPACE = 1;

/** Case does not count, and a run of spaces and tabs is one space. */
export class CueFinder {
  readonly #classes = new Uint8Array(0x10000);
  /** A state is the offset of its row. Those from `#firstEnding` on complete a cue. */
  readonly #next: Int32Array;
  readonly #firstEnding: number;
  readonly #width: number;
  readonly #groupsEnding: (readonly number[])[];
  readonly #start: number;

  /** With `words`, all punctuation counts as a space, and so do both ends of the text. */
  constructor(groups: readonly (readonly string[])[], { words = false } = {}) {
    const classes = this.#classes;
    for (let code = 0; code < 128; code++) {
      if (code === 32 || code === 9 || (words && !/[\w']/.test(String.fromCharCode(code)))) {
        classes[code] = SPACE;
      }
    }
    if (words) classes.fill(SPACE, 0x2000, 0x2070);
    let width = 2;
    const nodes = [{ children: new Map<number, number>(), groups: [] as number[], last: OTHER }];
    groups.forEach((cues, group) => {
      for (const cue of cues) {
        let node = nodes[0]!;
        for (const char of cue.toLowerCase().split("")) {
          const last = classes[char.charCodeAt(0)] ||= classes[char.toUpperCase().charCodeAt(0)] = width++;
          if (!node.children.has(last)) {
            node.children.set(last, nodes.push({ children: new Map(), groups: [], last }) - 1);
          }
          node = nodes[node.children.get(last)!]!;
        }
        node.groups.push(group);
      }
    });
    const steps = new Int32Array(nodes.length * width);
    // Breadth first, each node with the longest proper suffix of its text that is a node too.
    for (const queue: [number, number][] = [[0, 0]]; queue.length > 0;) {
      const [at, suffix] = queue.shift()!;
      const node = nodes[at]!;
      if (at > 0) node.groups.push(...nodes[suffix]!.groups);
      steps.copyWithin(at * width, suffix * width, (suffix + 1) * width);
      for (const [kind, child] of node.children) {
        queue.push([child, at === 0 ? 0 : steps[suffix * width + kind]!]);
        steps[at * width + kind] = child;
      }
      if (node.last === SPACE) steps[at * width + SPACE] = at;
    }
    const order = [...nodes.keys()].sort((a, b) =>
      Math.sign(nodes[a]!.groups.length) - Math.sign(nodes[b]!.groups.length)
    );
    const states = new Int32Array(nodes.length);
    order.forEach((node, row) => states[node] = row * width);
    this.#next = new Int32Array(steps.length);
    for (let at = 0; at < steps.length; at++) {
      this.#next[states[Math.floor(at / width)]! + at % width] = states[steps[at]!]!;
    }
    this.#groupsEnding = order.map((node) => nodes[node]!.groups);
    this.#firstEnding = nodes.filter((node) => node.groups.length === 0).length * width;
    this.#width = width;
    this.#start = words ? this.#next[SPACE]! : 0;
  }

  /** Calls `found` with the offset of each cue's last character, and the groups whose cues end there. */
  each(text: string, found: (offset: number, groups: readonly number[]) => void): void {
    const [classes, next, firstEnding] = [this.#classes, this.#next, this.#firstEnding];
    let state = this.#start;
    for (let at = 0; at < text.length; at++) {
      state = next[state + classes[text.charCodeAt(at)]!]!;
      if (state >= firstEnding) found(at, this.#groupsEnding[state / this.#width]!);
    }
  }

  /** One bit for each of the first 31 groups that occurs in a text of words. */
  maskOf(text: string): number {
    const classes = this.#classes;
    const next = this.#next;
    let state = this.#start;
    let mask = 0;
    for (let at = 0; at <= text.length; at++) {
      state = next[state + (at < text.length ? classes[text.charCodeAt(at)]! : SPACE)]!;
      if (state < this.#firstEnding) continue;
      for (const group of this.#groupsEnding[state / this.#width]!) mask |= 1 << group;
    }
    return mask;
  }
}
