-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "forwarded" BOOLEAN NOT NULL DEFAULT false;
