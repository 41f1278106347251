/** Shortens the text of stubs. */

/** Methods of one form, where `#` stands for each name. */
export const each = (names: string, form: string): string =>
  names
    .split(/\s+/)
    .map((name) => form.replace("#", name))
    .join(" ");
