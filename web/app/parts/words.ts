import { repositoryHere, type Place } from "../state/address.ts";

const NUMBERS = new Intl.NumberFormat("en");

export const number = (value: number): string => NUMBERS.format(value);

export const counted = (count: number, noun: string, plural: string = `${noun}s`): string =>
  `${number(count)} ${count === 1 ? noun : plural}`;

export const baseNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** Of a long name, the end says most. */
export const tail = (text: string, most: number): string =>
  [...text].length > most ? `…${[...text].slice(1 - most).join("")}` : text;

/** Its repository is named if that is not the one in view. */
export const whereOf = ({ repository, path, line }: Place): string =>
  [repository !== repositoryHere() && repository, path, line].filter(Boolean).join(":");
