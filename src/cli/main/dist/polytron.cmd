@echo off
rem Runs Polytron on Java 25 or later. JAVA_OPTS adds JVM options, and overrides those in jvm.options.
setlocal DisableDelayedExpansion
set "APP=%~dp0.."

rem JAVA_HOME wins if it will do. Otherwise the newest does.
set "JAVA="
set "MAJOR=24"
if defined JAVA_HOME call :consider "%JAVA_HOME%\bin\java.exe"
if defined JAVA goto found
for %%j in (java.exe) do call :consider "%%~$PATH:j"
for /d %%d in ("%ProgramFiles%\Eclipse Adoptium\*" "%ProgramFiles%\Java\*" "%ProgramFiles%\Microsoft\jdk*" "%USERPROFILE%\.jdks\*") do call :consider "%%~d\bin\java.exe"
if defined JAVA goto found
echo polytron: found no JDK 25 or later. Install one from https://adoptium.net, or set JAVA_HOME 1>&2
exit /b 1

:found
rem A JVM refuses two collectors, so ours gives way to the user's.
set "SKIP=^$"
set | findstr /b /i "JAVA_OPTS= JDK_JAVA_OPTIONS= JAVA_TOOL_OPTIONS= _JAVA_OPTIONS=" | findstr /r /c:"-XX:+Use[A-Za-z0-9]*GC" >nul && set "SKIP=+Use.*GC"
set "FLAGS="
for /f "eol=# delims=" %%f in ('findstr /v /r /c:"%SKIP%" "%APP%\jvm.options"') do call set "FLAGS=%%FLAGS%% %%f"

"%JAVA%" %FLAGS% %JAVA_OPTS% -jar "%APP%\polytron.jar" %*
exit /b %ERRORLEVEL%

rem Takes this java.exe if it is newer than the best so far.
:consider
if not exist "%~1" exit /b
set "FOUND=0"
for /f "tokens=4 delims=.+- " %%v in ('call "%~1" -fullversion 2^>^&1') do set "FOUND=%%v"
set /a "FOUND=%FOUND:"=%" >nul 2>&1
if %FOUND% leq %MAJOR% exit /b
set "MAJOR=%FOUND%"
set "JAVA=%~1"
exit /b
