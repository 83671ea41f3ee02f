-- AlterTable
ALTER TABLE "Approval" ADD COLUMN     "inPlayground" BOOLEAN NOT NULL DEFAULT false;
