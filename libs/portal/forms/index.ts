// What the portal shares with the public form, which has no React.
export { guardAgainstDoubleTaps } from './double-tap';
export { withLabels } from './labels';
export { ApiError, request } from './request';
