-- AlterTable
ALTER TABLE "RecordTable" ADD COLUMN     "seeded" INTEGER NOT NULL DEFAULT 0;
