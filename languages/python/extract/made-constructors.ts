/**
 * The constructors that dataclasses, attrs, pydantic, msgspec and NamedTuple make from fields. Only a review asks for
 * them, so they are read from the syntax and not kept as facts. A class is left out if anything about it is in doubt.
 */
import type { MadeConstructor, Parameter, SourceText } from "../../../schema/call-shapes.ts";
import type { Grammar } from "../../syntax/backend.ts";
import { parseSyntax } from "../../syntax/parser.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";

type Maker = "dataclass" | "attrs" | "pydantic" | "struct";

interface File {
  readonly path: string;
  readonly tree: Tree;
  /** The full name that each imported one stands for. */
  readonly imported: ReadonlyMap<string, string>;
}

interface Class {
  readonly file: File;
  readonly node: Node;
  readonly name: string;
}

/** What a class hands down. A field that the constructor does not take has no parameter, and hides an inherited one. */
interface Fields {
  readonly maker: Maker | undefined;
  readonly fields: ReadonlyMap<string, Parameter | undefined>;
  readonly forbidsOthers: boolean;
}

const DECORATORS: readonly (readonly [RegExp, Maker])[] = [
  [/^dataclasses\.dataclass$/, "dataclass"],
  [/^attrs?\.(s|attrs|define|frozen|mutable|dataclass)$/, "attrs"],
];
const BASES: readonly (readonly [RegExp, Maker])[] = [
  [/^pydantic\.(\w+\.)?BaseModel$/, "pydantic"],
  [/^(typing(_extensions)?\.NamedTuple|msgspec\.Struct)$/, "struct"],
];
const WITHOUT_FIELDS = /^(object|abc\.ABC|typing\.(Generic|Protocol|final)|functools\.total_ordering)$/;
const FIELD = /^(dataclasses\.field|attrs?\.(ib|attrib|field)|pydantic\.(\w+\.)?Field|msgspec\.field)$/;
/** What lets a model take its fields under other names, or do without them. */
const REWRITES_INPUT = /\b(alias_generator|root_validator)\b|\bmodel_validator\(\s*mode\s*=\s*.(before|wrap)/;
/** In the first version of pydantic, a field that may be `None` needs no default. */
const FIRST_PYDANTIC = /\bpydantic\.v1\b|\bclass Config\b|@validator\b/;

const ANY_NAME: Parameter = { name: "", isOptional: true, isRest: true, only: "by name", receives: undefined };

function importsOf(tree: Tree): Map<string, string> {
  const imported = new Map<string, string>();
  for (let node = ROOT; node < tree.after(ROOT); node++) {
    if (!/^import_(from_)?statement$/.test(tree.type(node))) continue;
    const module = tree.text(tree.field(node, "module_name"));
    for (const item of tree.fields(node, "name")) {
      const name = tree.text(tree.field(item, "name") ?? item);
      imported.set(tree.text(tree.field(item, "alias")) || name, module ? `${module}.${name}` : name);
    }
  }
  return imported;
}

/** Of a name, or of a call or subscript of one. */
const fullName = ({ tree, imported }: File, node: Node | undefined): string =>
  /^[\w.]*/.exec(tree.text(node))![0].replace(/^\w+/, (first) => imported.get(first) ?? first);

function keywordsIn({ tree }: File, list: Node | undefined): Map<string, string> {
  const keywords = tree.children(list).filter((arg) => tree.type(arg) === "keyword_argument");
  return new Map(keywords.map((arg) => [tree.text(tree.field(arg, "name")), tree.text(tree.field(arg, "value"))]));
}

const makerNamed = (makers: typeof BASES, name: string): Maker | undefined =>
  makers.find(([pattern]) => pattern.test(name))?.[1];

function parameterOf({ file, node }: Class, field: Node, maker: Maker, isByName: boolean): Parameter | undefined {
  const { tree } = file;
  const [name, type] = [tree.text(tree.field(field, "left")), tree.text(tree.field(field, "type"))];
  const value = tree.field(field, "right");
  const list = FIELD.test(fullName(file, value)) ? tree.field(value, "arguments") : undefined;
  const keywords = keywordsIn(file, list);
  if (keywords.get("init") === "False" || (maker === "pydantic" && name.startsWith("_"))) return undefined;
  const first = tree.first(list);
  const isOptional =
    (list === undefined && value !== undefined) ||
    (first !== undefined && tree.type(first) !== "keyword_argument" && tree.text(first) !== "...") ||
    ["default", "default_factory", "factory"].some((key) => (keywords.get(key) ?? "...") !== "...") ||
    tree.text(node).includes(`@${name}.default`) ||
    (maker === "pydantic" && /(alias|default(_factory)?)\s*=(?!\s*\.\.\.)/.test(tree.text(field))) ||
    (maker === "pydantic" && /\b(Optional|None|Any)\b/.test(type) && FIRST_PYDANTIC.test(tree.source));
  return {
    name: maker === "attrs" ? (keywords.get("alias")?.slice(1, -1) ?? name.replace(/^_+/, "")) : name,
    isOptional,
    isRest: false,
    only: (keywords.has("kw_only") ? keywords.get("kw_only") === "True" : isByName) ? "by name" : undefined,
    receives: undefined,
  };
}

function ownFields(type: Class, maker: Maker, options: ReadonlyMap<string, string>): Fields["fields"] {
  const { file, node } = type;
  const { tree } = file;
  const assignments = tree
    .children(tree.field(node, "body"))
    .flatMap((statement) => tree.child(statement, "assignment") ?? []);
  const isAnnotated = (each: Node): boolean => tree.field(each, "type") !== undefined;
  const marked = assignments.filter((each) => FIELD.test(fullName(file, tree.field(each, "right"))));
  const isByMarks = maker === "attrs" && (options.get("auto_attribs") === "False" || !marked.every(isAnnotated));
  const fields = new Map<string, Parameter | undefined>();
  let isByName = maker === "pydantic" || options.get("kw_only") === "True";
  for (const field of isByMarks ? marked : assignments.filter(isAnnotated)) {
    const [name, written] = [tree.text(tree.field(field, "left")), tree.text(tree.field(field, "type"))];
    if (/\bKW_ONLY$/.test(written)) isByName = true;
    else if (!/\bClassVar\b/.test(written) && name !== "model_config")
      fields.set(name, parameterOf(type, field, maker, isByName));
  }
  return fields;
}

/** Undefined if a base is not among the classes, or something else may shape the constructor. */
function fieldsOf(type: Class, classes: readonly Class[]): Fields | undefined {
  const { file, node } = type;
  const { tree } = file;
  const heading = tree.field(node, "superclasses");
  const others = classes.filter((each) => each !== type);
  const bases = tree
    .children(heading)
    .filter((base) => tree.type(base) !== "keyword_argument")
    .map((base) => fullName(file, base))
    .filter((name) => !WITHOUT_FIELDS.test(name))
    .map((name): Fields | undefined => {
      const maker = makerNamed(BASES, name);
      if (maker) return { maker, fields: new Map(), forbidsOthers: false };
      const isImported = name.includes(".");
      const found = others.filter(
        (each) => each.name === name.split(".").at(-1) && isImported === (each.file !== file),
      );
      return found.length === 1 ? fieldsOf(found[0]!, others) : undefined;
    });
  const [decorator, ...more] = tree
    .children(tree.parent(node))
    .flatMap((each) => (tree.type(each) === "decorator" ? tree.first(each)! : []))
    .filter((each) => !WITHOUT_FIELDS.test(fullName(file, each)));
  const decorated = makerNamed(DECORATORS, fullName(file, decorator));
  const options = new Map([...keywordsIn(file, heading), ...keywordsIn(file, tree.field(decorator, "arguments"))]);
  if (/^attr\.(s|attrs)$/.test(fullName(file, decorator)) && !options.has("auto_attribs"))
    options.set("auto_attribs", "False");
  const text = tree.text(node);
  const isShapedElsewhere = options.has("metaclass") || options.has("these") || options.get("init") === "False";
  if (more.length > 0 || (decorator !== undefined && !decorated) || isShapedElsewhere) return undefined;
  if (!bases.every((base) => base !== undefined) || REWRITES_INPUT.test(text)) return undefined;
  if (/\bdef __(init|new)__\b/.test(text)) return undefined;

  const inherited = bases.find((base) => base.maker)?.maker;
  const maker = decorated ?? inherited;
  const fields = new Map(bases.reverse().flatMap((base) => [...base.fields]));
  // A model's heirs are models. Any other heir adds no fields unless it is marked itself.
  const addsFields = decorated || maker === "pydantic" || (maker === "struct" && fields.size === 0);
  if (maker === "struct" && !addsFields) return undefined;
  for (const [name, parameter] of addsFields ? ownFields(type, maker!, options) : []) {
    if (maker === "attrs") fields.delete(name);
    fields.set(name, parameter);
  }
  const extra = /\bextra["']?\s*[=:]\s*(?:["']|Extra\.)(\w+)/.exec(text)?.[1];
  return { maker, fields, forbidsOthers: extra ? extra === "forbid" : bases.some((base) => base.forbidsOthers) };
}

export async function madeConstructors(grammar: Grammar, sources: readonly SourceText[]): Promise<MadeConstructor[]> {
  const classes: Class[] = [];
  for (const { path, text } of sources) {
    const tree = await parseSyntax(grammar, text);
    const file = { path, tree, imported: importsOf(tree) };
    for (let node = ROOT; node < tree.after(ROOT); node++)
      if (tree.type(node) === "class_definition")
        classes.push({ file, node, name: tree.text(tree.field(node, "name")) });
  }
  return classes.flatMap((type) => {
    const found = fieldsOf(type, classes);
    if (!found?.maker) return [];
    const { path, tree } = type.file;
    const parameters = [...found.fields.values()].filter((parameter) => parameter !== undefined);
    if (found.maker === "pydantic" && !found.forbidsOthers) parameters.push(ANY_NAME);
    return { path, line: tree.source.slice(0, tree.start(type.node)).split("\n").length, parameters };
  });
}
