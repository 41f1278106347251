import { expect, test } from "vitest";
import { languages } from "../../languages/registry.ts";

const packagingOf = (language) => languages[language].packaging();

test.each([
  ["typescript", "^1.2", "1.9.0", "2.0.0"],
  ["python", "~=1.2", "1.9.dev", "2.0"],
  ["rust", "0.3", "0.3.9", "0.4.0"],
  ["php", "~1.2 | ^3", "1.9.0", "2.0.0"],
  ["java", "[1.0,2.0)", "1.9-SNAPSHOT", "2.0"],
  ["java", "1.+", "1.9", "10.0"],
  ["csharp", "1.2", "1.2.0", "1.3.0"],
  ["csharp", "1.*", "1.9.0", "10.0.0"],
  ["csharp", "(1.0,)", "1.0.1", "1.0.0"],
])("for %s, %s takes %s and not %s", async (language, range, inside, outside) => {
  const { excludes } = await packagingOf(language);
  expect([inside, outside, "unknown"].map((version) => excludes(range, version))).toEqual([false, true, false]);
});

test("a project file is read as Windows saves it, and a broken one says nothing", async () => {
  const project = `\uFEFF<?xml version="1.0"?>\r
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">\r
  <ItemGroup><PackageReference Include="Tool" PrivateAssets="All">\r
    <Version>$(Circle)</Version></PackageReference></ItemGroup>\r
  <PropertyGroup><Circle>$(Circle)</Circle><PackageId>Acme.$(MSBuildProjectName)</PackageId></PropertyGroup>\r
</Project>\r\n`;
  const texts = new Map(Object.entries({ "a/Log.csproj": project, "b/Cut.csproj": project.slice(0, 150) }));
  expect((await packagingOf("csharp")).read(texts)).toEqual({
    packages: [{ name: "acme.log", version: undefined, folder: "a", isPrivate: false }],
    requirements: [{ name: "tool", range: undefined, folder: "a", isDev: true }],
  });
});
