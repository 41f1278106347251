/** The wrappers in which axum, actix-web and Rocket hand a handler its arguments. */
import type { Framework } from "../../evaluator/framework.ts";

const NAMES = "State Extension Json Path Query Form ConnectInfo TypedHeader Data ReqData ThinData".split(" ");

const stubOf = (name: string): string => `
pub struct ${name}<T>(pub T);
impl<T> Deref for ${name}<T> { type Target = T; }
impl<T> Clone for ${name}<T> { fn clone(&self) -> Self; }
impl<T> ${name}<T> {
  pub fn new(value: T) -> Self;
  pub fn into_inner(self) -> T;
  pub fn inner(&self) -> &T;
  pub fn get_ref(&self) -> &T;
  pub fn as_ref(&self) -> &T;
}`;

export const extractors: Framework = {
  name: "extractors",
  signs: { imports: /^(axum(_extra)?|actix_web|rocket)\b/ },
  stubs: {
    of: /^(axum(_extra)?\.(extract\.|response\.)?|actix_web\.web\.|rocket\.(form\.|serde\.json\.|(?=State)))\w+$/,
    file: "extractors.rs",
    text: NAMES.map(stubOf).join(""),
  },
};
