import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allowedFlags } from "../../stages/clang/commands.ts";
import { testWith } from "../support/programs.ts";
import { commit, git, runBrain, sql, writeTree } from "../support/project.ts";

/** Only a compiler can tell which `pick` a size selects. */
const SOURCES = {
  "inc dir/pick.hpp": `template <bool> struct Choice { using type = int; };
template <> struct Choice<true> { using type = char *; };
void pick(int);
void pick(char *);
#define RUN(x) x
`,
  "pick.cpp": `#include "pick.hpp"
void pick(int) {}
void pick(char *) {}
`,
  "main.cpp": `#include "pick.hpp"
#include <stdlib.h>
struct Box { void shut() { open(); } void open() {} };
int main() {
  Choice<(sizeof(long) > LIMIT)>::type value{};
  /* é */ RUN(pick(value));
  Box().shut();
  return abs(1);
}
`,
};

function project() {
  const root = writeTree(SOURCES);
  const entry = (file) => ({
    directory: join(root, "build"),
    file: `../${file}`,
    command: `./recorded-compiler -I "../inc dir" -DLIMIT=1 -std=c++17 -fplugin=./p.so @flags -o out.o -c ../${file}`,
  });
  return writeTree({ "build/compile_commands.json": JSON.stringify(["main.cpp", "pick.cpp"].map(entry)) }, root);
}

const build = (root, flags = [], env = {}) => runBrain(root, ["build", "--skip", "embed,history", ...flags], { env });

const calls = (root) =>
  sql(
    root,
    `SELECT concat_ws(' ', r.name, r.resolution, t.path || ':' || t.line) AS call
     FROM refs r LEFT JOIN symbols t ON t.id = r.target_id
     WHERE r.path = 'main.cpp' AND r.name IN ('pick', 'open', 'shut', 'abs') ORDER BY r.line`,
  ).map((row) => row.call);

testWith("clang")("Clang settles calls, follows a change in a header, and gives way when its database goes", () => {
  const root = project();
  expect(build(root).status).toBe(0);
  expect(calls(root)).toEqual([
    "open compiler main.cpp:3",
    "pick compiler pick.cpp:3",
    "shut compiler main.cpp:3",
    "abs external",
  ]);
  expect(existsSync(join(root, "build/out.o"))).toBe(false);

  writeTree({ "inc dir/pick.hpp": SOURCES["inc dir/pick.hpp"].replace("Choice<true>", "Choice<false>") }, root);
  build(root, ["--changed"]);
  expect(calls(root)).toContain("pick compiler pick.cpp:2");
  expect(sql(root, "FROM compiler_calls WHERE linked_resolution = 'compiler'")).toEqual([]);

  // With no time for Clang, only the cache can answer.
  expect(build(root, [], { BRAIN_CLANG_TIMEOUT_MS: "1" }).stderr).not.toContain("clang failed");

  writeTree({ "build/compile_commands.json": null }, root);
  build(root, ["--changed"]);
  expect(calls(root)[0]).toMatch(/^open (scope|type) main.cpp:3$/);
});

testWith("clang")(
  "a failure or a timeout is a warning under auto, is not kept, and fails the run under required",
  () => {
    const root = project();
    expect(build(root, [], { BRAIN_CLANG_TIMEOUT_MS: "1" })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("took more than"),
    });
    expect(calls(root).join()).not.toContain("compiler");

    writeTree({ "pick.cpp": '#include "absent.h"\n' }, root);
    expect(build(root, ["--changed"]).stderr).toContain("pick.cpp: 'absent.h' file not found");
    expect(calls(root)).toContain("open compiler main.cpp:3");

    // `main.cpp` itself is unchanged, and gets the linker's rows back.
    writeTree({ "inc dir/pick.hpp": `${SOURCES["inc dir/pick.hpp"]}#error stop\n` }, root);
    build(root, ["--changed"]);
    expect(calls(root)[0]).toMatch(/^open (scope|type) main.cpp:3$/);

    writeTree({ ".brain/config.yaml": "parsing: { semantic_backend: required }\n" }, root);
    expect(build(root)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("required, but clang failed on 2 of 2 files"),
    });
  },
);

testWith("clang")("only the user's own database lets Clang read outside the project", () => {
  const outside = writeTree({ "far.h": "void far(void);\n", "secret.h": "hunter2 x;\n" });
  const units = {
    "flag.c": ['#include "far.h"\n', `-I${outside}`],
    "forced.c": ["", `-include ${outside}/far.h`],
    "path.c": [`#include "${outside}/far.h"\n`, ""],
    "link.c": ['#include "linked.h"\n', ""],
    "secret.c": [`#include "${outside}/secret.h"\n`, ""],
    "fine.c": ["#include <stdio.h>\n", "-include near.h"],
  };
  const root = writeTree({
    ...Object.fromEntries(Object.entries(units).map(([file, [text]]) => [file, text])),
    "near.h": "",
    "near.h.pch": "not a precompiled header",
    "compile_commands.json": JSON.stringify(
      Object.entries(units).map(([file, [, flags]]) => ({ directory: ".", file, command: `cc ${flags} ${file}` })),
    ),
  });
  symlinkSync(join(outside, "far.h"), join(root, "linked.h"));
  commit(root, "Start");
  expect(build(root).stderr).toContain("clang failed on 5 of 6 files (flag.c: 'far.h' file not found); it sees only");
  git(root, "rm", "--cached", "compile_commands.json");
  expect(build(root).stderr).toContain(`1 of 6 files (secret.c: there is an error at ${outside}/secret.h:1).`);
});

test("a committed link to a database outside is not read", () => {
  const root = writeTree({ "a.c": "" });
  symlinkSync(join(writeTree({ secret: "hunter2" }), "secret"), join(root, "compile_commands.json"));
  commit(root, "Start");
  expect(build(root)).toMatchObject({ status: 0, stderr: expect.stringContaining("is a link out of the project") });
});

test("only flags that describe the code are passed on", () => {
  const words =
    "g++ -Iinc -isystem /usr/x -include @list -D A=1 -D@b -UB -std=c++20 -Xclang -load -Xclang -Ievil.so -fplugin=p.so @rsp -B bin --config c.cfg -include-pch a.pch -x ir -fmodules -Wp,-MD,out -o -Iout -c a.cc";
  expect(allowedFlags(words.split(" "), "/w")).toEqual([
    "-xc++",
    "-I/w/inc",
    "-isystem/usr/x",
    "-DA=1",
    "-UB",
    "-std=c++20",
    ...["-Xclang", "-include", "-Xclang", "/w/@list"],
  ]);
});

test("the flags of Microsoft's compiler, a target and forced includes are kept", () => {
  const flagsOf = (command) => allowedFlags(command.split(" "), "/w").join(" ");
  expect(
    flagsOf(
      "C:/VC/cl.exe /nologo /TP /DA=1 /D B /UC /Iinc -external:I ext /FIall.h /std:c++17 /Fpall.pch /c /Users/a.cc",
    ),
  ).toBe("-fms-extensions -xc++ -DA=1 -DB -UC -I/w/inc -isystem/w/ext -std=c++17 -Xclang -include -Xclang /w/all.h");
  expect(flagsOf("cc -target arm-none-eabi -target @list /DA -Xclang -include -Xclang /w/pch.h --include=all.h")).toBe(
    "--target=arm-none-eabi -Xclang -include -Xclang /w/pch.h -Xclang -include -Xclang /w/all.h",
  );
});

testWith("clang")("a preset's database is found, and a forced header along the include path", () => {
  const root = writeTree({
    "inc/forced.h": "void shut(void);\n",
    "main.cpp": "void shut(void) {}\nint main() { shut(); return LIMIT; }\n",
  });
  const command = "cl /DLIMIT=1 /I../../inc /FIforced.h /c ../../main.cpp";
  const entry = { directory: join(root, "build/debug"), file: "../../main.cpp", command };
  writeTree({ "build/debug/compile_commands.json": JSON.stringify([entry]) }, root);
  expect(build(root).stderr).not.toContain("clang failed");
  expect(calls(root)).toEqual(["shut compiler main.cpp:1"]);
});
