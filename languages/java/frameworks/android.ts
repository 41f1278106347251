/** What Android, its libraries and the code that they generate run or read, though no code of the project names it. */
import type { Framework } from "../../evaluator/framework.ts";
import { selfOf } from "../../evaluator/members.ts";
import { outsideNames } from "../../evaluator/terms.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import { has, type Decl } from "../../facts/model.ts";
import { outsideWildcards } from "../link/packages.ts";
import { ABSTRACT_CLASS } from "../vocabulary.ts";
import { annotationsOf } from "./annotations.ts";

/** The manifest, a layout or a navigation graph names such a class. */
const COMPONENT =
  /(Activity|Fragment|Service|Receiver|ContentProvider|AppWidgetProvider|Application|Worker|Initializer|View|ViewGroup|Layout|JUnitRunner)$/;

const REASONS: readonly (readonly [RegExp, string])[] = [
  [/^androidx\.compose\.[\w.]+\.(Composable|Preview\w*)$/, "Compose runs it"],
  [
    /^dagger\.([\w.]+\.)?(Module|Provides|Binds\w*|Multibinds|(Subc|C)omponent|EntryPoint)$/,
    "Dagger builds the graph with it",
  ],
  [/^androidx\.room\.(Database|TypeConverter)$/, "Room's generated code uses it"],
  [
    /^(android\.webkit\.JavascriptInterface|androidx\.(databinding\.\w+|annotation\.Keep))$/,
    "Android calls it by name",
  ],
];

function readDefinition(decl: Decl, w: Wiring): void {
  const { cx, file } = w;
  const reason = decl.decorators.length > 0 && REASONS.find(([names]) => annotationsOf(cx, decl, names).length > 0);
  if (reason) w.entry(decl, reason[1]);
  if (decl.kind !== "class" || has(decl, ABSTRACT_CLASS)) return;
  const isAndroids = (name: string): boolean =>
    (name.includes(".") ? [name] : outsideWildcards(cx, file)).some((each) =>
      /^(androidx?|com\.google\.(android|firebase))\./.test(each),
    );
  if (outsideNames(cx, selfOf(cx, decl)).some((name) => COMPONENT.test(name) && isAndroids(name)))
    w.entry(decl, "Android creates it");
}

export const android: Framework = {
  name: "android",
  signs: { imports: /^(androidx?|dagger)\b/ },
  definition: readDefinition,
};
