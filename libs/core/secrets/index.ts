export { findPersonalData } from './personal-data.js';
export { findSecret, isSameSecret, redactSecrets, rememberSecret } from './secrets.js';
export { findSecretInFile } from './source-files.js';
