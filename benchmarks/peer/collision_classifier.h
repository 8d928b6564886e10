void collision_classifier(const double inputs[4], int *label, double scores[3]);
