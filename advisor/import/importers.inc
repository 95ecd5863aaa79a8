// The first that recognises a file reads it.
SADVISE_IMPORTER(kRocprofResults)
SADVISE_IMPORTER(kPyTorchTrace)
SADVISE_IMPORTER(kNsysExport)
SADVISE_IMPORTER(kNsysReport)
