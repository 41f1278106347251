import { expect, test } from "vitest";
import { linkFiles } from "../support/memory-graph.ts";

const FASTAPI = "import fastapi\n";
const CARGO = '[package]\nname = "shop"\n';
const BOOT = "<project><artifactId>spring-boot-maven-plugin</artifactId></project>";

test.each([
  [{ "package.json": '{ "private": true }', "a.js": "" }, ["a.js"]],
  [{ "package.json": '{ "main": "a.js", "scripts": { "start": "node a" } }', "a.js": "" }, ["a.js"]],
  [{ "package.json": '{ "private": true }', "p/package.json": '{ "name": "p" }', "p/a.js": "" }, []],
  [{ "package.json": '{ "exports": "./a.js", "scripts": { "start": "vite" } }', "a.js": "" }, []],
  [{ "pyproject.toml": '[project]\nname = "app"\n', "a.py": FASTAPI }, ["a.py"]],
  [{ "pyproject.toml": "[project]\nclassifiers = []\n", "a.py": FASTAPI }, []],
  [{ "a.py": "" }, []],
  [{ "go.mod": "module m", "main.go": "package main", "api/a.go": "package api" }, ["main.go", "api/a.go"]],
  [{ "go.mod": "module m", "a.go": "package m", "internal/b/b.go": "package b" }, ["internal/b/b.go"]],
  [{ "pom.xml": BOOT, "web/A.java": "class A {}" }, ["web/A.java"]],
  [{ "pom.xml": "<project/>", "A.java": "class A {}" }, []],
  [{ "Cargo.toml": CARGO, "src/main.rs": "mod a;", "src/a.rs": "", "src/lib.rs": "" }, ["src/main.rs", "src/a.rs"]],
  [
    { "a/a.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"/>', "a/A.cs": "", "b/b.csproj": "<Project/>", "b/B.cs": "" },
    ["a/A.cs"],
  ],
  [
    { "a.csproj": "<Project><PropertyGroup><OutputType>WinExe</OutputType></PropertyGroup></Project>", "A.cs": "" },
    ["A.cs"],
  ],
])("the application's files among %j", async (files, expected) => {
  expect((await linkFiles(files)).applicationFiles.map(({ path }) => path)).toEqual(expected);
});
