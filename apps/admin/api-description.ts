import type { ApiDescription } from '#http';
import type { Skills } from '#skill';

export function describeAdminApi(skills: Skills): ApiDescription {
  return {
    title: 'zao-fleet admin API',
    surface: 'admin',
    prefix: '/api',
    operations: skills.all.map(({ operation }) => operation),
  };
}
