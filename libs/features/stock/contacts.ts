import { column, defineCollection, joinParts } from '#records';

export const CONTACTS = defineCollection({
  name: 'contacts',
  noun: 'contact',
  about: 'contacts: vendors, sponsors and artists',
  skill: 'stock',
  command: 'contact',
  private: true,
  fields: {
    name: column.alias(column.text(), 'contact', 'full name'),
    role: column.alias(column.optional(column.text()), 'type', 'kind'),
    company: column.alias(column.optional(column.text()), 'organization', 'organisation', 'org'),
    phone: column.alias(column.optional(column.text()), 'phone number', 'mobile', 'tel'),
    email: column.alias(column.optional(column.text()), 'email address'),
    notes: column.alias(column.optional(column.notes()), 'note'),
  },
  line: ({ name, role, company, phone, email, notes }) => joinParts(name, role, company, phone, email, notes),
  rank: ({ name }) => name.toLowerCase(),
});
