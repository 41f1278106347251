/** With no build to tell which files make up a program, paths and conditions are the evidence. */

const OTHER_PLATFORM =
  /(^|[/_-])(win(32|64|dows|rt|ce)?|msvc|mingw|cygwin|darwin|apple|mac(os)?x?|osx|ios|\w*bsd|android|aix|sunos|solaris|haiku|qnx|os2|os390|zos|vms|msdos|emscripten|wasm|wasi|fuchsia|ibmi|hurd|hpux|amiga(os)?|vxworks|plan9)([/_.-]|$)/i;

export const isForOtherPlatform = (path: string): boolean => OTHER_PLATFORM.test(path);

/** How well a file's name suits a plain build on Linux: better if it names that, worse if it stands in for something. */
export function suitability(path: string): number {
  if (/(^|[/_-])(stubs?|dummy|noop|none|null|mocks?|fakes?|compat|shims?|fallback)[/_.-]|(^|\/)no[-_]/i.test(path))
    return -1;
  return /(^|[/_-])linux[/_.-]/i.test(path) ? 2 : Number(/(^|[/_-])(posix|unix|pthreads?)[/_.-]/i.test(path));
}
