/** A plain password has no form to know it by, but in a file of settings its key gives it away. */
import { hide, maskSecrets, type Span } from "./mask.ts";

const SETTINGS_FILE = /\.(ya?ml|json[c5]?|toml|ini|cfg|conf|config|properties|xml|tf|hcl)$/i;

const KEY = String.raw`(?:passw(?:or)?d|passphrase|[_.-]pass|pwd|secret|token|(?:api|access|secret|private)[_.-]?key(?:_base)?)`;
/** A collection or a block, or YAML's tag, alias or anchor. */
const STRUCTURE = String.raw`[{[(|]|(?<=:[ \t]{1,9})[!*&]`;
/** A comma or a semicolon belongs to the value, unless another setting follows it. */
const VALUE = String.raw`(?!${STRUCTURE})([^\s"'<>;,]+(?:[;,]+(?![\w ]{1,40}=)[^\s"'<>;,]+)*)`;
/** A value with a space is a label. It is captured, not required, so that no value is searched again for keys. */
const END = String.raw`(?:(["'<;,]|[ \t\r]*$|[ \t]+#)|)`;

const ANY_KEY = new RegExp(KEY, "i");
const SETTINGS = [
  String.raw`${KEY}["']?[ \t]*[:=][ \t]*["']?`,
  String.raw`${KEY}>`,
  // A name and a value side by side, as Kubernetes and Spring write them.
  String.raw`${KEY}["']?[\s,+-]{1,80}"?value"?[ \t]*[:=][ \t]*["']?`,
].map((opening) => new RegExp(opening + VALUE + END, "dgim"));

/** It says where the secret is kept. */
const PLACEHOLDER = /^(?:[$%#][{(]|\$[a-z_][\w.:]*$|%\w+%|@[\w.]+[@/]|\.\.?\/)/i;
/** A switch, a permission, or the version of a package whose name ends like a key. */
const PLAIN = /^(?:(?:true|false|null|none|read|write)[\]}]*$|\d\d?$|[~^=]*\d+\.[\dx*]+(?:$|[.-])|\^\d+$|workspace:)/i;

const KUBERNETES_SECRET = /^[ +-]?kind:[ \t]*["']?Secret["']?[ \t\r]*$/m;
const DATA = /^[ +-]?(stringData|data):[ \t\r]*\n((?:(?:[ +-][ \t]|[ +-]?#)[^\n]*\n?|[ +-]?\r?\n)*)/dgm;
const DATUM = /^[ +-][ \t]+(?:[\w.-]+:[ \t])?(.+)$/dgm;
const BASE64 = /^(?=.*[A-Z])(?=.*[a-z=])["']?(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/][A-Za-z\d+/=]{3})["']?$/;

const valueSpans = (text: string): Span[] =>
  SETTINGS.flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(([, value, end]) => end !== undefined && !PLACEHOLDER.test(value!) && !PLAIN.test(value!))
    .map(({ indices }) => indices![1]!);

/** A hunk may not show the `kind`. Then `stringData`, or Base64 under `data`, tells a Secret from a ConfigMap. */
function dataSpans(text: string, isHunk: boolean): Span[] {
  const isSecret = KUBERNETES_SECRET.test(text);
  if (!isSecret && !isHunk) return [];
  return [...text.matchAll(DATA)].flatMap(({ 1: key, 2: block, indices }) => {
    const [offset] = indices![2]!;
    return [...block!.matchAll(DATUM)]
      .filter(([, value]) => isSecret || key === "stringData" || BASE64.test(value!))
      .map(({ indices }): Span => [offset + indices![1]![0], offset + indices![1]![1]]);
  });
}

/** `text` is that of the file, or of one of its hunks, whose `heading` is the last line before it that is not indented. */
export function maskSettings(path: string, text: string, heading?: string): string {
  if (!SETTINGS_FILE.test(path)) return text;
  const whole = `${heading ?? ""}\n${text}`;
  const spans = [...(ANY_KEY.test(whole) ? valueSpans(whole) : []), ...dataSpans(whole, heading !== undefined)];
  return spans.length === 0 ? text : hide(whole, spans).slice(whole.length - text.length);
}

/** The whole text of a file, as it may be shown. */
export const maskFile = (path: string, text: string): string => maskSecrets(maskSettings(path, text));
