void accretion_efficiency(const double inputs[4], double efficiencies[2]);
