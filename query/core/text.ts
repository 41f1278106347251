/** Text as answers show it. */

export const clip = (text: string, characters: number): string =>
  text.length > characters ? `${text.slice(0, characters - 1).replace(/\p{Surrogate}$/u, "")}…` : text;

export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;

const MOST_NAMED = 3;

export const namesOf = (names: readonly string[]): string =>
  [...names.slice(0, MOST_NAMED).map((name) => clip(name, 120)), ...(names.length > MOST_NAMED ? ["…"] : [])].join(
    ", ",
  );

/** Each line behind its number. */
export function numbered(content: string, first: number): string {
  const lines = content.replace(/\n$/, "").split("\n");
  const width = String(first + lines.length - 1).length;
  return lines.map((line, index) => `${String(first + index).padStart(width)}  ${line}`).join("\n");
}

export function describeAge(seconds: number): string {
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, size] = units.find(([, length]) => seconds >= length) ?? ["second", 1];
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / size), unit);
}
