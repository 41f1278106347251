/** Names that nothing in view declares. */
import { Flag, Space, has, isClassLike, type Decl } from "../../facts/model.ts";
import { cAbiKey } from "../../evaluator/foreign.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, found, type Meaning } from "../../evaluator/values.ts";
import { definitionKey, headerKey } from "../vocabulary.ts";
import { isProgram, preferredDefinition } from "./definitions.ts";
import { isForOtherPlatform, suitability } from "./preference.ts";
import { publishedInReach } from "./reach.ts";
import { isStandardFunction } from "./standard.ts";
import { Remote, remoteness, type View } from "./view.ts";

/**
 * What C finds under a name that nothing in view declares: to write `struct name` is to declare it, and a prototype may
 * be implicit or made by a macro. Since a system header may declare the name too, only a part of every build counts.
 */
function undeclaredDefinition(cx: Linker, view: View, name: string, space: number): Decl | undefined {
  const { file } = view.root;
  const isTag = space === Space.Other;
  if (file.language !== "c" || (isTag ? view.includesOutside && !view.isOpen : !(space & Space.Value)))
    return undefined;
  const candidates = isTag
    ? publishedInReach(cx, file, definitionKey("", name)).filter(isClassLike)
    : publishedInReach(cx, file, cAbiKey(name));
  const isInEveryBuild = (each: Decl): boolean =>
    remoteness(each) === Remote.No &&
    !isForOtherPlatform(each.file.path) &&
    suitability(each.file.path) >= 0 &&
    !has(each.file.root, Flag.Test) &&
    !isProgram(cx, each.file);
  return preferredDefinition(cx, view.includesOutside ? candidates.filter(isInEveryBuild) : candidates, file);
}

/** Macros are not expanded. Whether some run of a name's words is one that a macro in view is given, or declares. */
function mayBeGenerated(cx: Linker, { nameParts }: View, name: string): boolean {
  if (nameParts.size === 0) return false;
  return cx.memo.cachedIn(cx.project, "#runs", name, () => runsOfWords(name))!.some((run) => nameParts.has(run));
}

function runsOfWords(name: string): string[] {
  const words = name.split(/(?<=_)|(?=[A-Z_])/);
  const runs: string[] = [];
  for (let first = 0, start = 0; first < words.length; start += words[first++]!.length)
    for (let last = first, end = start; last < words.length; last++)
      runs.push(name.slice(start, (end += words[last]!.length)));
  return runs;
}

export function undeclared(cx: Linker, view: View, name: string, space: number): Meaning {
  if (isStandardFunction(name)) return external(name);
  const linked = undeclaredDefinition(cx, view, name, space);
  if (linked) return found([linked]);
  const isOutside = view.includesOutside && !cx.index.isPublished(headerKey(name)) && !mayBeGenerated(cx, view, name);
  return isOutside ? external(name) : undefined;
}
