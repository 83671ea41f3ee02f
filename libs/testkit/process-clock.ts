// Loaded into each fleet process with `node --import`, so that a test can move the process's time forward.
// It shifts `Date` itself, because Prisma, BullMQ and Luxon read that, and must agree with the product's Clock.

const RealDate = Date;
let offsetMs = 0;

const now = () => RealDate.now() + offsetMs;
const ShiftedDate = new Proxy(RealDate, {
  construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [now()], subclass) as Date,
  get: (target, key) => (key === 'now' ? now : (Reflect.get(target, key) as unknown)),
});

function setOffset(ms: number): void {
  offsetMs = ms;
  if (ms > 0) globalThis.Date = ShiftedDate;
}

setOffset(Number(new URL(import.meta.url).searchParams.get('offsetMs')));
process.on('message', (ms: number) => {
  setOffset(ms);
  process.send?.(ms);
});
process.channel?.unref();
