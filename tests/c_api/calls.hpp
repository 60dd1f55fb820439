#pragma once

#include <utility>

#include "deadeye/deadeye.h"
#include "support/test.hpp"

namespace deadeye::testing {

#define EXPECT_C_OK(call) EXPECT_STREQ(deadeye_status_name(call), "ok")

template <class T>
T c_default(void (*fill)(T*)) {
    T value;
    fill(&value);
    return value;
}

/// A C object that is destroyed at the end of its scope.
template <class T>
class CObject {
public:
    explicit CObject(void (*destroy)(T*)) : destroy_(destroy) {}
    CObject(const CObject&) = delete;
    CObject& operator=(const CObject&) = delete;
    ~CObject() { reset(); }

    T** out() { return &object_; }
    operator T*() const { return object_; }
    void reset() { destroy_(std::exchange(object_, nullptr)); }

private:
    T* object_ = nullptr;
    void (*destroy_)(T*);
};

}  // namespace deadeye::testing
