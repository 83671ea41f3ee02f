-- AlterTable
ALTER TABLE "ResearchRun" ADD COLUMN     "isPrivate" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "isTrusted" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "messageId" INTEGER;

-- What was asked for in a DM, a team's group or the playground is private. So is an update of it that the feeds proposed.
UPDATE "ResearchRun" r SET "isPrivate" = true FROM "Chat" c
WHERE c.id = r."chatId" AND r."askerId" IS NOT NULL AND (c.kind = 'dm' OR c.team OR c.channel = 'playground');

UPDATE "ResearchRun" r SET "isPrivate" = true FROM "ResearchRun" own
WHERE r."askerId" IS NULL AND own."isPrivate" AND own.report IS NOT NULL AND own.id < r.id
  AND own.number = r.number AND own.repo IS NOT DISTINCT FROM r.repo;
