#include "common/console.h"

#ifdef _WIN32
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

namespace aglow::app {

void useUtf8Console() {
#ifdef _WIN32
    for (std::FILE* stream : {stdout, stderr}) {
        (void)_setmode(_fileno(stream), _O_BINARY);
    }
    static const UINT codePage = GetConsoleOutputCP();
    static DWORD mode = 0;
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0) {
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    SetConsoleOutputCP(CP_UTF8);
    // The console belongs to the shell, which gets it back as it was.
    (void)std::atexit([] {
        (void)std::fflush(nullptr);
        SetConsoleOutputCP(codePage);
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode);
    });
#endif
}

} // namespace aglow::app
