/**
 * The commonest members that classes have from Django's. Without these, each `book.save()` or `self.client.get()` would be
 * unresolved, and so a possible call of every function of that name.
 */
import type { Linker } from "../../../evaluator/policy.ts";
import { memberFromUse } from "../../../evaluator/slots.ts";
import { external, type Maybe, type Typed } from "../../../evaluator/values.ts";
import { memberNamed, outsideBases } from "./classes.ts";

const TEST_CASE = /^(django|rest_framework)\..*TestCase$/;

export const MODEL_METHOD =
  /^a?(save|delete|refresh_from_db|full_clean|clean_fields|(set|check)_password|get_\w+_display)$/;

const MEMBERS: readonly (readonly [names: RegExp, bases: RegExp])[] = [
  [
    /^(assert((Not)?Contains|Redirects|NumQueries|Template(Not)?Used|FormError|(In)?(HTML|JSON|URL|XML)\w*)|settings)$/,
    TEST_CASE,
  ],
  [/^(is_valid|add_error|has_changed|save)$/, /^(django\.forms\.|rest_framework\.serializers\.)/],
  [/^(stdout|stderr)$/, /^django\.core\.management\./],
];

/** What a class below may put in its place comes first. */
export const fromDjango = (cx: Linker, object: Typed, name: string): Maybe =>
  memberFromUse(cx, object, name) ?? external(`django.${name}`);

export function inheritedFromDjango(cx: Linker, object: Typed, name: string): Maybe {
  const isClient = name === "client" || name === "async_client" || name === "app";
  const bases =
    name === "app" ? /^django_webtest\./ : isClient ? TEST_CASE : MEMBERS.find(([names]) => names.test(name))?.[1];
  if (!bases || !outsideBases(cx, object.decl).some((base) => bases.test(base))) return undefined;
  if (memberNamed(cx, object.decl, name)) return undefined;
  return isClient ? external("django.test.Client") : fromDjango(cx, object, name);
}
