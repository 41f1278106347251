/** Whether a version is certainly outside a range, in the notations that several families share. */
import parse from "semver/functions/parse.js";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";

/** A prerelease is what a checkout calls itself on the way to a release, so it passes as either. `0.0.0` stands for "set at release". */
export function isOutsideSemver(range: string, version: string): boolean {
  const parsed = parse(version);
  if (!parsed || !validRange(range)) return false;
  const release = `${parsed.major}.${parsed.minor}.${parsed.patch}`;
  return release !== "0.0.0" && ![version, release].some((each) => satisfies(each, range));
}

const numbersOf = (version: string): number[] | undefined => /^\d+(\.\d+)*/.exec(version)?.[0].split(".").map(Number);

/** By the leading numbers alone. `NaN` if one has none. */
export function compareVersions(one: string, other: string): number {
  const [a, b] = [numbersOf(one), numbersOf(other)];
  if (!a || !b) return NaN;
  return [...a, ...b].map((_, i) => (a[i] ?? 0) - (b[i] ?? 0)).find(Boolean) ?? 0;
}

/** For `[1.0,2.0)`, `[1.5]` and lists of those, as Maven and NuGet write them. */
export function isOutsideIntervals(range: string, version: string): boolean {
  const intervals = [...range.replaceAll(" ", "").matchAll(/([[(\]])([^,()[\]]*)(?:,([^,()[\]]*))?([\])[])/g)];
  const isRelease = /^[\d.]+$/.test(version);
  const isBeyond = (difference: number, isOpen: boolean): boolean =>
    difference > 0 || (difference === 0 && isOpen && isRelease);
  return (
    intervals.length > 0 &&
    intervals.every(
      ([, opening, least, most = least, closing]) =>
        isBeyond(compareVersions(least!, version), opening !== "[") ||
        isBeyond(compareVersions(version, most!), closing !== "]"),
    )
  );
}
