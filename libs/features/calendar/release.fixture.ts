import { inDays, type Stage } from '#testkit';

export async function calendar({ fleet, site }: Stage): Promise<void> {
  const start = inDays(3).replace(/[-:]|\.\d+/g, '');
  const event = ['BEGIN:VEVENT', 'UID:1', `DTSTART:${start}`, 'SUMMARY:Load-in', 'END:VEVENT'];
  site.put('/calendar.ics', ['BEGIN:VCALENDAR', ...event, 'END:VCALENDAR'].join('\r\n'));
  await fleet.runJobs('calendar.read');
}
