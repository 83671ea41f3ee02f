export { findSecret, isSameSecret, redactSecrets, rememberSecret } from './secrets.js';
