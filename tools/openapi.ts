// Prints the admin API's OpenAPI document.
import { openApiDocument } from '#http';
import { Skills } from '#skill';
import { describeAdminApi } from '../apps/admin/api-description.js';
import { withDeclarations } from './declarations.js';

console.log(JSON.stringify(await withDeclarations((core) => openApiDocument(describeAdminApi(core.get(Skills))))));
