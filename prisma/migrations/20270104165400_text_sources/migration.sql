-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "replyQuotesOthers" BOOLEAN NOT NULL DEFAULT true;
