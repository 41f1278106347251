/**
 * What the C library and POSIX provide. Projects carry their own versions of these for platforms that lack them, and a
 * plain build does not use those.
 */

import { ZERO } from "../vocabulary.ts";

const HEADERS = new RegExp(
  "^((assert|ctype|dirent|dlfcn|errno|fcntl|float|getopt|inttypes|limits|locale|malloc|math|memory|netdb|poll|pthread|sched|" +
    "setjmp|signal|std(align|arg|atomic|bool|def|int|io|lib)|strings?|syslog|termios|time|unistd|wchar|wctype|windows)|" +
    "(arpa/inet|netinet/(in|tcp)|sys/(ioctl|mman|param|poll|select|socket|stat|time|types|uio|un|wait)))\\.h$",
);

export const isStandardHeader = (path: string): boolean => HEADERS.test(path);

const FUNCTIONS = new RegExp(
  "^(v?(as|d|f|s|sn)?printf|v?[fs]?scanf|(m|c|re)alloc|free|mem(cpy|move|set|cmp|chr|mem|rchr)|b(copy|zero)|" +
    "str(n?(cpy|cat|cmp|casecmp|len|dup)|r?chr|str|casestr|tok(_r)?|sep|c?spn|pbrk|error(_r)?|[fp]time|to(u?ll?|d|f))|ato(i|ll?|f)|" +
    "f(open|dopen|close|read|write|flush|seeko?|tello?|gets|puts|getc|putc|eof|error|ileno|stat|sync|truncate|cntl|ork)|" +
    "(get|put)(c|char|s)|get(line|delim|env|opt(_long)?|pid|uid|cwd|login(_r)?|hostname|timeofday|addrinfo|nameinfo|sockopt)|" +
    "freeaddrinfo|setsockopt|(un)?setenv|p?(read|write)v?|open|close|lseek|l?stat|access|unlink|rename|(mk|rm|ch|open|read|close)dir|" +
    "mkstemp|realpath|readlink|pipe|dup2?|ioctl|m(un)?map|socket(pair)?|bind|listen|accept|connect|send(to|msg)?|recv(from|msg)?|" +
    "shutdown|select|poll|inet_\\w+|(hton|ntoh)[sl]|[bl]e\\d\\dtoh|hto[bl]e\\d\\d|time|(gm|local|mk)time(_r)?|timegm|clock(_gettime)?|" +
    "(u|nano)?sleep|s?rand(om)?|exit|abort|assert|perror|qsort|bsearch|signal|kill|pthread_\\w+|is(alpha|digit|alnum|space|atty)|" +
    "to(lower|upper)|abs|va_(start|end|arg|copy)|offsetof|__(builtin|sync|atomic)_\\w+)$",
);

export const isStandardFunction = (name: string): boolean => FUNCTIONS.test(name);

/** The arithmetic types, and what the standard aliases stand for on a 64-bit Unix. */
const ARITHMETIC: Readonly<Record<string, readonly string[]>> = {
  bool: ["_Bool"],
  char: [],
  wchar_t: [],
  char16_t: [],
  char32_t: [],
  "signed char": ["int8_t"],
  "unsigned char": ["uint8_t"],
  short: ["int16_t"],
  "unsigned short": ["uint16_t"],
  int: ["int32_t", "pid_t", ZERO],
  "unsigned int": ["uint32_t"],
  long: ["ssize_t", "int64_t", "intptr_t", "intmax_t", "ptrdiff_t", "off_t", "time_t", "streamsize"],
  "unsigned long": ["size_t", "uint64_t", "uintptr_t", "uintmax_t"],
  "long long": [],
  "unsigned long long": [],
  float: [],
  double: [],
  "long double": [],
};

const ARITHMETIC_BY_NAME = new Map(
  Object.entries(ARITHMETIC).flatMap(([type, aliases]) =>
    [type, ...aliases, ...aliases.map((alias) => `std.${alias}`)].map((name) => [name, type]),
  ),
);

/** The arithmetic type that a name from outside the project stands for, if it is one. */
export const arithmeticType = (name: string): string | undefined => ARITHMETIC_BY_NAME.get(name);
