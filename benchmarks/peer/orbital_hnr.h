void orbital_hnr(const double inputs[4], double orbit[3]);
