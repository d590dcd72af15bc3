// Days, as ISO 8601 text, and periods, as a corrections file has them: "10 business day".

import { count } from "./dom.js";

const DAYS_IN = { day: 1, week: 7 };
const MONTHS_IN = { month: 1, quarter: 3, year: 12 };

function asIso(date) {
  const year = date.getUTCFullYear();
  return year >= 1 && year <= 9999 ? date.toISOString().slice(0, 10) : null;
}

export const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && asIso(new Date(text)) === text;

export function dateInWords(day, month = "long") {
  const style = { day: "numeric", month, year: "numeric", timeZone: "UTC" };
  return new Date(day).toLocaleDateString("en-GB", style);
}

export function parsePeriod(stored) {
  const [, amount, business, unit] = stored?.match(/^([\d.]+) (business )?(\w+)$/) ?? [];
  return unit && { amount: Number(amount), unit, business_days: Boolean(business) };
}

export const periodInWords = ({ amount, unit, business_days }) =>
  count(Math.abs(amount), business_days ? `business ${unit}` : unit);

// Null for business days, since the page has no calendar of holidays.
export function shiftDay(day, { amount, unit, business_days }, sign = 1) {
  const steps = sign * amount * (DAYS_IN[unit] ?? MONTHS_IN[unit]);
  if (!day || business_days || !Number.isInteger(steps)) return null;
  const date = new Date(day);
  const dayOfMonth = date.getUTCDate();
  if (unit in DAYS_IN) {
    date.setUTCDate(dayOfMonth + steps);
  } else {
    date.setUTCMonth(date.getUTCMonth() + steps + 1, 0);
    date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()));
  }
  return asIso(date);
}

export const addDays = (day, amount) => shiftDay(day, { amount, unit: "day" });
export const daysBetween = (first, last) => (new Date(last) - new Date(first)) / 86400000;

// A term includes its first day. A month from 31 January is cut short already.
export function lastDayOfTerm(first, period) {
  const day = shiftDay(first, period);
  return day && period.unit in MONTHS_IN && day.slice(8) < first.slice(8) ? day : addDays(day, -1);
}
