import type { JSX } from "preact";
import { Finder } from "../parts/finder.tsx";
import { go, hrefHere, useParams } from "../state/address.ts";

export default function SearchScreen(): JSX.Element {
  return (
    <div class="page narrow">
      <h1>Search</h1>
      <Finder text={useParams().get("q") ?? ""} onText={(q) => go(hrefHere({ q }), "replace")} />
    </div>
  );
}
