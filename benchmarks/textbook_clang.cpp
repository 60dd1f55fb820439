#include "textbook.hpp"

void textbook_leads_by_clang(const LeadInput<float>* __restrict inputs, float* __restrict times, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) times[i] = textbook_lead(inputs[i]);
}
