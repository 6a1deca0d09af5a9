import { Cron } from 'croner';
import { badInput, problemOf } from '../../domain/problem';

const EXAMPLE = 'Give minute, hour, day, month and weekday: "0 3 * * 1-5" is 03:00 on weekdays.';

/** The calendar day there, which is what a schedule's cap is counted by. */
export function dayIn(timeZone: string, at: number): string {
  try {
    return new Intl.DateTimeFormat('en-CA', { timeZone }).format(at);
  } catch {
    throw badInput(`There is no time zone "${timeZone}". Name one such as Europe/Berlin or UTC.`);
  }
}

/** The first time after `after` that the cron line names. */
export function nextTime(cron: string, timezone: string, after: number): number {
  // The library also reads seconds, years and single dates, which a crontab does not.
  if (!/^(@\w+|[^\s:]+(\s+[^\s:]+){4})$/.test(cron)) throw badInput(`"${cron}" is no cron line. ${EXAMPLE}`);
  let next: Date | null;
  try {
    next = new Cron(cron, { timezone }).nextRun(new Date(after));
  } catch (error) {
    const cause = problemOf(error).message.replace(/^CronPattern: /, '');
    throw badInput(`"${cron}" is no cron line (${cause}). ${EXAMPLE}`);
  }
  if (!next) throw badInput(`"${cron}" names a day that never comes. ${EXAMPLE}`);
  return next.getTime();
}
