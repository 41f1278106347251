/** Django, with REST framework and Ninja. */
import type { Framework } from "../../../evaluator/framework.ts";
import { registerAdmin } from "./admin.ts";
import { eventRules, readDefinition, readSetting } from "./events.ts";
import { member, result, typeOf } from "./models.ts";
import { ninjaRules } from "./ninja.ts";
import { readRedirectOption, redirectRule } from "./redirects.ts";
import { readInheritedRequests, requestRules } from "./requests.ts";
import { readByName, settingsModules } from "./settings.ts";
import { stubs } from "./stubs.ts";
import { readErrorPages, readForTemplates, templateRules } from "./templates.ts";
import { readPatterns } from "./urls.ts";
import { registerViewSet } from "./views.ts";

export const django: Framework = {
  name: "django",
  signs: { imports: /^(django|rest_framework\w*|ninja)(\.|$)/ },
  stubs,
  member,
  result,
  typeOf,
  calls: [
    [/^register$/, registerViewSet],
    [/^register$/, registerAdmin],
    ...ninjaRules,
    ...requestRules,
    redirectRule,
    ...eventRules,
    ...templateRules,
  ],
  string: readSetting,
  definition(decl, w) {
    readPatterns(decl, w);
    readDefinition(decl, w);
    readByName(decl, w);
    readRedirectOption(decl, w);
    readInheritedRequests(decl, w);
    readForTemplates(decl, w);
  },
  file(w) {
    if (!settingsModules(w.cx).includes(w.file.root)) return;
    w.starts();
    readErrorPages(w);
  },
};
