/**
 * A syntax tree as one typed array, in pre-order. A node is an index; the root is 0. Each node has five words:
 * its head (type id, field id, flags), start, end, the number of nodes in its subtree, and its parent.
 */
export type Node = number;

export const WORDS = 5;
export const HEAD = 0;
export const START = 1;
export const END = 2;
export const SIZE = 3;
export const PARENT = 4;
/** The parser supplied this token to recover from an error. */
export const MISSING_BIT = 1 << 30;
/** The node's children lie below the depth limit, and are left out. */
export const CUT_BIT = 1 << 29;
const ERROR_TYPE = 0xffff;
const FIELD_MASK = 0xfff;

export const ROOT: Node = 0;

/** A grammar's names, each indexed by id. */
export interface GrammarNames {
  readonly types: readonly string[];
  readonly named: readonly boolean[];
  readonly fields: readonly string[];
}

export interface Vocabulary {
  readonly grammar: string;
  readonly types: readonly string[];
  readonly fields: readonly string[];
  /** By type id: named, and neither a comment nor a line continuation. */
  readonly significant: Uint8Array;
}

export function vocabularyOf(grammar: string, { types, named, fields }: GrammarNames): Vocabulary {
  // A string that has been a property key is interned, so that a `switch` compares it by identity.
  const intern = (name: string): string => Object.keys({ [name]: 0 })[0]!;
  const significant = new Uint8Array(ERROR_TYPE + 1);
  types.forEach((type, id) => (significant[id] = Number(named[id]! && !/comment$|^line_continuation$/.test(type))));
  significant[ERROR_TYPE] = 1;
  return { grammar, types: types.map(intern), fields: fields.map(intern), significant };
}

/** A range of the text that the grammar could not read. */
export interface Damage {
  readonly start: number;
  readonly end: number;
  readonly tooDeep: boolean;
}

/** Its hot methods read the array themselves and call no other, since most of a run is over before V8 would inline them. */
export class Tree {
  constructor(
    readonly words: Uint32Array,
    readonly source: string,
    readonly vocabulary: Vocabulary,
  ) {}

  /** The grammar's name for the node; for a keyword or punctuation, its text; "" for no node. */
  type(node: Node | undefined): string {
    if (node === undefined) return "";
    const id = this.words[node * WORDS]! & 0xffff;
    return id === ERROR_TYPE ? "ERROR" : this.vocabulary.types[id]!;
  }

  /** The field of its parent that the node fills, or "". */
  fieldName(node: Node): string {
    return this.vocabulary.fields[(this.words[node * WORDS]! >>> 16) & FIELD_MASK]!;
  }

  /** False for keywords, punctuation and comments. */
  isSignificant(node: Node): boolean {
    return this.vocabulary.significant[this.words[node * WORDS]! & 0xffff] === 1;
  }

  start(node: Node): number {
    return this.words[node * WORDS + START]!;
  }

  end(node: Node): number {
    return this.words[node * WORDS + END]!;
  }

  text(node: Node | undefined): string {
    if (node === undefined) return "";
    const { words } = this;
    return this.source.slice(words[node * WORDS + START], words[node * WORDS + END]);
  }

  /** The index just past the node's subtree: its descendants are the nodes between it and this. */
  after(node: Node): Node {
    return node + this.words[node * WORDS + SIZE]!;
  }

  parent(node: Node): Node | undefined {
    return node === ROOT ? undefined : this.words[node * WORDS + PARENT]!;
  }

  /** The sibling before the node, significant or not. */
  previous(node: Node): Node | undefined {
    const parent = this.parent(node);
    if (parent === undefined || node === parent + 1) return undefined;
    let sibling = node - 1;
    while (this.parent(sibling) !== parent) sibling = this.parent(sibling)!;
    return sibling;
  }

  /** The sibling after the node, significant or not. */
  next(node: Node): Node | undefined {
    const sibling = this.after(node);
    return node !== ROOT && sibling < this.after(this.parent(node)!) ? sibling : undefined;
  }

  /** The next significant sibling. With `first`, it walks the children without making a list of them. */
  following(node: Node): Node | undefined {
    const { words } = this;
    const parent = words[node * WORDS + PARENT]!;
    const end = parent + words[parent * WORDS + SIZE]!;
    while ((node += words[node * WORDS + SIZE]!) < end) {
      if (this.vocabulary.significant[words[node * WORDS]! & 0xffff] === 1) return node;
    }
    return undefined;
  }

  /** The first child that fills a field. */
  field(node: Node | undefined, name: string): Node | undefined {
    if (node === undefined) return undefined;
    const { words } = this;
    const { fields } = this.vocabulary;
    for (
      let child = node + 1, end = node + words[node * WORDS + SIZE]!;
      child < end;
      child += words[child * WORDS + SIZE]!
    ) {
      const field = (words[child * WORDS]! >>> 16) & FIELD_MASK;
      if (field !== 0 && fields[field] === name) return child;
    }
    return undefined;
  }

  /** The significant children that fill a field. */
  fields(node: Node | undefined, name: string): Node[] {
    const children: Node[] = [];
    for (let child = this.field(node, name); child !== undefined; child = this.following(child)) {
      if (this.fieldName(child) === name && this.isSignificant(child)) children.push(child);
    }
    return children;
  }

  /** The first child of a type, which may be a keyword or punctuation. */
  child(node: Node | undefined, type: string): Node | undefined {
    if (node === undefined) return undefined;
    const { words } = this;
    const { types } = this.vocabulary;
    for (
      let child = node + 1, end = node + words[node * WORDS + SIZE]!;
      child < end;
      child += words[child * WORDS + SIZE]!
    ) {
      const id = words[child * WORDS]! & 0xffff;
      if ((id === ERROR_TYPE ? "ERROR" : types[id]) === type) return child;
    }
    return undefined;
  }

  has(node: Node | undefined, type: string): boolean {
    return this.child(node, type) !== undefined;
  }

  /** The first significant child. */
  first(node: Node | undefined): Node | undefined {
    if (node === undefined) return undefined;
    const { words } = this;
    const { significant } = this.vocabulary;
    for (
      let child = node + 1, end = node + words[node * WORDS + SIZE]!;
      child < end;
      child += words[child * WORDS + SIZE]!
    ) {
      if (significant[words[child * WORDS]! & 0xffff] === 1) return child;
    }
    return undefined;
  }

  /** The significant children. */
  children(node: Node | undefined): Node[] {
    const children: Node[] = [];
    if (node === undefined) return children;
    const { words } = this;
    const { significant } = this.vocabulary;
    for (
      let child = node + 1, end = node + words[node * WORDS + SIZE]!;
      child < end;
      child += words[child * WORDS + SIZE]!
    ) {
      if (significant[words[child * WORDS]! & 0xffff] === 1) children.push(child);
    }
    return children;
  }

  /** All children, with keywords, punctuation and comments. */
  tokens(node: Node): Node[] {
    const children: Node[] = [];
    for (let child = node + 1, end = this.after(node); child < end; child = this.after(child)) children.push(child);
    return children;
  }

  /** All nodes of the types whose ids are marked with 1. */
  allOf(types: Uint8Array): Node[] {
    const { words } = this;
    const nodes: Node[] = [];
    for (let node = ROOT, end = this.after(ROOT); node < end; node++) {
      const id = words[node * WORDS]! & 0xffff;
      if (id !== ERROR_TYPE && types[id] === 1) nodes.push(node);
    }
    return nodes;
  }

  /** The outermost places where the parser recovered from an error, or where the tree is cut. */
  damage(): Damage[] {
    const found: Damage[] = [];
    for (let node = ROOT, end = this.after(ROOT); node < end; node++) {
      const head = this.words[node * WORDS]!;
      if ((head & 0xffff) !== ERROR_TYPE && (head & (MISSING_BIT | CUT_BIT)) === 0) continue;
      found.push({ start: this.start(node), end: this.end(node), tooDeep: (head & CUT_BIT) !== 0 });
      node = this.after(node) - 1;
    }
    return found;
  }
}
