add_library(faults MODULE faults.cc)
