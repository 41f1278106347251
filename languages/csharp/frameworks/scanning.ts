/** The classes that libraries find by their bases when they scan an assembly, so that no code names them. */
import type { Framework } from "../../evaluator/framework.ts";
import { thisOf } from "../link/types.ts";
import { isConcrete } from "./controllers.ts";
import { isA } from "./reading.ts";

const FOUND_BY: readonly (readonly [bases: RegExp, reason: string])[] = [
  [/^(Migration|ModelSnapshot)$/, "a migration"],
  [/^(IEntityTypeConfiguration|IDesignTimeDbContextFactory)$/, "configures Entity Framework"],
  [/^(I(Request|StreamRequest|Notification|Command|Query)Handler|IConsumer)$/, "handles a message"],
  [/^AbstractValidator$/, "a validator"],
  [/^Profile$/, "a profile of AutoMapper"],
  [/^(TagHelper|ViewComponent|ComponentBase)$/, "used by a view"],
];

export const scanning: Framework = {
  name: "dotnet-scanning",
  signs: {
    imports: /^(Microsoft\.(EntityFrameworkCore|AspNetCore)|Mediat(R|or)|MassTransit|FluentValidation|AutoMapper)\b/,
  },
  definition(decl, w) {
    const { cx } = w;
    if (decl.bases.length === 0 || !isConcrete(cx, decl)) return;
    const [, reason] = FOUND_BY.find(([bases]) => isA(cx, thisOf(cx, decl), bases)) ?? [];
    if (reason) w.entry(decl, reason);
  },
};
