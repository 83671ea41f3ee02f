-- AlterTable
ALTER TABLE "BotState" ADD COLUMN     "quietUntil" TIMESTAMPTZ(3);
