/** Reads the types in PHPDoc comments, as PHPStan and Psalm write them. A type without members is `UNKNOWN`. */
import { standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Flag, type Expr } from "../../facts/model.ts";
import { arrayOf, classNameOf, op } from "../vocabulary.ts";
import type { Tag } from "./doc-comments.ts";
import { text } from "./strings.ts";
import { className, isRelative, referTo, type Walk } from "./walk.ts";

const NAME = /\$this\b|[\\\w\x80-\uffff][-\\\w\x80-\uffff]*/y;
const LITERAL = /'[^'\n]*'|"[^"\n]*"|-?\d[\w.]*|\*/y;
const SHAPE_KEY = /['"]?([\w.:\\/$-]+?)['"]?\??\s*:(?!:)/y;
const PLAIN =
  /^(int(eger)?|float|double|string|bool(ean)?|true|false|null|void|never|resource|scalar|numeric|number|empty|.*-.*)$/i;
const COLLECTION = /^((non-empty-|associative-)?(array|list)|iterable)$/i;
const MOST_DEPTH = 12;

/** Whether a type says so little that what the code does is worth more. */
export const isVague = (written: string): boolean =>
  /^\??((array|iterable|mixed|object|callable|\\?Closure|null|false)\|?)+$/i.test(written) &&
  !/^(null|false)$/i.test(written);

/** A cursor in the text of a tag. */
export class TypeReader {
  at = 0;
  private depth = 0;

  constructor(
    private readonly w: Walk,
    private readonly tag: Tag,
  ) {}

  /** Moves over white space and a sticky pattern, if that comes next. */
  take(pattern: RegExp, afterSpace: boolean = true): RegExpExecArray | null {
    const { text } = this.tag;
    let start = this.at;
    while (afterSpace && text.charCodeAt(start) <= 0x20) start++;
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** The name of a variable, without its `$`. */
  variable(): string | undefined {
    return this.take(/&?(?:\.\.\.)?\s*\$([\w\x80-\uffff]+)/y)?.[1];
  }

  /** Undefined for a vague type, and where there is none. */
  telling(): Expr | undefined {
    const start = this.at;
    const type = this.type();
    return this.at === start || isVague(this.tag.text.slice(start, this.at).trim()) ? undefined : type;
  }

  type(): Expr {
    if (this.depth > MOST_DEPTH) return E.UNKNOWN;
    this.depth++;
    const options = [this.postfixed()];
    while (this.take(/\||&(?!\s*[$.])/y)) options.push(this.postfixed());
    this.depth--;
    return E.union(options);
  }

  private postfixed(): Expr {
    this.take(/\?/y);
    let type = this.primary();
    for (let i = 0; i < MOST_DEPTH && this.take(/\[\]/y, false); i++) type = arrayOf(type);
    return type;
  }

  private listUntil<Item>(end: RegExp, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(end)) {
      items.push(read());
      if (this.take(/,/y)) continue;
      this.take(end);
      break;
    }
    return items;
  }

  private typeArguments(): Expr[] {
    if (!this.take(/</y, false)) return [];
    return this.listUntil(/>/y, () => {
      this.take(/(co|contra)variant\s/y);
      return this.type();
    });
  }

  /** A conditional type, as in `($id is array ? User[] : User)`, is either of its outcomes. */
  private parenthesized(): Expr {
    let type = this.take(/\$\w+(?=\s+is\b)/y) ? E.UNKNOWN : this.type();
    if (this.take(/is(\s+not)?\b/y)) {
      this.type();
      type = E.union([/\?/y, /:/y].map((sign) => (this.take(sign) ? this.type() : E.UNKNOWN)));
    }
    this.take(/\)/y);
    return type;
  }

  private shape(): Expr {
    const items = this.listUntil(/\}/y, () => {
      const key = this.take(SHAPE_KEY)?.[1];
      return [key === undefined ? E.UNKNOWN : text(key), this.take(/\.\.\./y) ? E.UNKNOWN : this.type()] as const;
    });
    const values = items.map(([, type]) => E.instance(type));
    return op({ name: "array", keys: items.map(([key]) => key), values });
  }

  /** Reads parameters up to the closing parenthesis, into the function that is the current scope. */
  parameters(): void {
    this.listUntil(/\)/y, () => {
      const type = this.type();
      const isRest = this.take(/&?\.\.\./y);
      this.w.b.parameter(this.variable() ?? "", { type, unnamed: true, flags: isRest ? Flag.Rest : 0 });
      this.take(/=(\[[^\]\n]*\]|\([^)\n]*\)|[^,)\n])*/y);
    });
  }

  private primary(): Expr {
    const { w } = this;
    if (this.take(/\(/y)) return this.parenthesized();
    const match = this.take(LITERAL) ? null : this.take(NAME);
    if (!match) return E.UNKNOWN;
    const [name] = match;
    if (/^(\\?Closure|(pure-)?callable)$/i.test(name)) {
      if (!this.take(/\(/y, false)) return E.UNKNOWN;
      return w.b.lambda((fn) => {
        this.parameters();
        fn.type = this.take(/:/y) ? this.postfixed() : E.UNKNOWN;
      });
    }
    if (/^(array|list|object)$/.test(name) && this.take(/\{/y, false)) return this.shape();
    const args = this.typeArguments();
    if (COLLECTION.test(name)) return arrayOf(args.at(-1) ?? E.UNKNOWN, args.at(-2));
    if (/^(class|interface)-string$/.test(name) && args[0]) return classNameOf(args[0]);
    if (PLAIN.test(name) || isVague(name)) return E.UNKNOWN;
    const local = w.typeNames.get(name);
    const type = local ?? className(w, name);
    if (!local && !isRelative(name)) referTo(w, type, name, this.tag.start + match.index);
    if (this.take(/::[\w*]+/y, false)) return E.UNKNOWN;
    return args.length === 1 ? op({ name: "of", type, item: args[0]! }) : E.generic(type, args);
  }
}

export const generatorOf = (item: Expr): Expr => E.instance(standardType("Generator", E.UNKNOWN, item));

/** The variable and the type of `@var Type $name`, of `@param`, and of their older form with the name first. */
export function typedVariable(w: Walk, tag: Tag): [name: string, type: Expr | undefined] {
  const reader = new TypeReader(w, tag);
  const first = /^\s*\$this\s+\$/.test(tag.text) ? undefined : reader.variable();
  if (first !== undefined)
    return [
      first,
      tag.name === "var" && /^[ \t]+\S+\s*$/.test(tag.text.slice(reader.at)) ? reader.telling() : undefined,
    ];
  const type = reader.telling();
  return [reader.variable() ?? "", type];
}
