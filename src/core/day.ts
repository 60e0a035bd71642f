import { type Clean, text } from "./clean.js";

const pad = (value: number): Clean => (value < 10 ? text`0${value}` : text`${value}`);

/** The calendar day in this machine's time zone, as `2027-01-02`. Daily ceilings turn over with it. */
export function dayOf(date: Date): Clean {
  return text`${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

/** The local time as `09:05`. */
export function clockOf(date: Date): Clean {
  return text`${pad(date.getHours())}:${pad(date.getMinutes())}`;
}
