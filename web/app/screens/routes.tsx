import type { JSX } from "preact";
import { Field } from "../parts/controls.tsx";
import { useWholeWorkspace } from "../parts/repositories.tsx";
import { Caveats, Shown } from "../parts/states.tsx";
import { hrefOf, hrefOfCode, useParams } from "../state/address.ts";
import { useAnswer } from "../state/answers.ts";

const MOST_ROUTES = 1000;

export default function RoutesScreen(): JSX.Element {
  const pattern = useParams().get("q") ?? "";
  const isAcross = useWholeWorkspace();
  return (
    <div class="page">
      <div class="bar">
        <h1>Routes</h1>
        <Field label="Only" param="q" value={pattern} hint="POST /api*" />
      </div>
      <Shown asked={useAnswer("routes", { pattern, limit: MOST_ROUTES })}>
        {(answer) => (
          <>
            <table class="grid" hidden={answer.results.length === 0}>
              <thead>
                <tr>
                  {[...(isAcross ? ["Repository"] : []), "Method", "URL", "Handler", "Requests", "Tests"].map(
                    (title) => (
                      <th>{title}</th>
                    ),
                  )}
                </tr>
              </thead>
              <tbody>
                {answer.results.map(({ repository, method, url, handler, path, line, request_count, test_count }) => (
                  <tr>
                    {isAcross && <td>{repository}</td>}
                    <td>{method}</td>
                    <td>
                      <a href={hrefOfCode({ repository, path, line })} title={url}>
                        {url}
                      </a>
                    </td>
                    <td>{handler && <a href={hrefOfCode(handler)}>{handler.qualified_name ?? "(no name)"}</a>}</td>
                    {[request_count, test_count].map((count) => (
                      <td class="number">
                        {count > 0 && (
                          <a href={hrefOf("graph", { repository, symbol: handler?.id ?? `${method} ${url}` })}>
                            {count}
                          </a>
                        )}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
            {answer.totals && <p class="caveat">These are the first {MOST_ROUTES}. Narrow the list to see others.</p>}
            <Caveats of={answer} />
          </>
        )}
      </Shown>
    </div>
  );
}
