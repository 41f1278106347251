/** Django's two ways to write a URL, as `routes` has it. */

/** `books/<int:key>/<path:rest>` */
export const urlOfPath = (pattern: string): string =>
  pattern.replace(/<path:(\w+)>/g, "{*$1}").replace(/<(?:\w+:)?(\w+)>/g, "{$1}");

const TOKEN = /\\.|\[(?:\\.|[^\]])*\]|\/\?|\)[?*+]?|./g;

/** `^books/(?P<key>\d+)/$`. Each outermost group is a parameter, and so is any other part that is not written out. */
export function urlOfRegex(pattern: string): string {
  let [url, group, depth] = ["", "", 0];
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (token === "(") depth++;
    if (depth > 0) group += token;
    else if (/^(\\[dwsDWS]|\[.+)$/.test(token)) url += "{}";
    else if (token === "*" || token === "+") url = url.replace(/\.$/, "{*}");
    else if (!/^(\^|\$|\?|\\[AZ]|\/\?)$/.test(token)) url += token.replace(/^\\/, "");
    if (token.startsWith(")") && --depth === 0) {
      url += `{${/^\((\?P<\w+>)?\.[*+]\??\)/.test(group) ? "*" : ""}${/\?P<(\w+)>/.exec(group)?.[1] ?? ""}}`;
      group = "";
    }
  }
  return url;
}
