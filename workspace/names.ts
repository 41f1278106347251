/** What may name a repository, and what of its address may be shown. */

const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A name is a folder on every system and a key in a store, and stands before the colon of `repository:target`. */
export const isRepositoryName = (name: string): boolean =>
  /^[\p{L}\p{N}_]([\p{L}\p{N}_.-]{0,98}[\p{L}\p{N}_])?$/u.test(name) && !DEVICE.test(name);

/** The text, with each URL in it less its user, password and query, any of which may be a token. */
export const withoutCredentials = (text: string): string =>
  text.replace(/([a-z][\w+.-]*:\/\/)(?:\S*@)?([^\s?'"]*)(?:\?[^\s'"]*)?/gi, "$1$2");
