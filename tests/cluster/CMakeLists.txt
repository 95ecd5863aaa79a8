sadvise_test(cluster LABEL cluster NEEDS broken_spank)
