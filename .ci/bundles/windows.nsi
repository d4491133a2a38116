; The Windows installer. It installs for one user, so it needs no administrator.
Target amd64-unicode
${COMPRESSION}
Name "Sightwalk"
OutFile "${INSTALLER}"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "Sightwalk ${VERSION}"

!define HOME "$INSTDIR\sightwalk-program"
!define UNINSTALLER "$INSTDIR\Uninstall Sightwalk.exe"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sightwalk"
!define STUDY "Software\Classes\Sightwalk.Study"
InstallDir "$LOCALAPPDATA\Programs\Sightwalk"
InstallDirRegKey HKCU "${LISTED}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${PROGRAM}/sightwalk.ico"
!define MUI_UNICON "${PROGRAM}/sightwalk.ico"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Open
!define MUI_FINISHPAGE_RUN_TEXT "Open Sightwalk"
!define MUI_FINISHPAGE_LINK "Licences of the software inside"
!define MUI_FINISHPAGE_LINK_LOCATION "${HOME}\LICENCES.txt"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a library that is in use.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "${HOME}\python${PYTHON}.dll"
    ClearErrors
    FileOpen $0 "${HOME}\python${PYTHON}.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Close Sightwalk first." /SD IDCANCEL IDCANCEL`
      Abort "Sightwalk is open, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro Register ACTION
  nsExec::ExecToLog '"${HOME}\python.exe" -I "${HOME}\register.py" ${ACTION}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; file types have changed
!macroend

Function Open
  Exec '"${HOME}\pythonw.exe" ${START}'
FunctionEnd

Section
  !insertmacro WaitUntilClosed
  RMDir /r "${HOME}"
  SetOutPath "${HOME}"
  File /r "${PROGRAM}/*"
  WriteUninstaller "${UNINSTALLER}"

  SetOutPath "$DOCUMENTS" ; where the window starts, so that nobody saves work among its files
  CreateShortcut "$SMPROGRAMS\Sightwalk.lnk" "${HOME}\pythonw.exe" "${START}" "${HOME}\sightwalk.ico"
  WriteRegStr HKCU "Software\Classes\.sightwalk" "" "Sightwalk.Study"
  WriteRegStr HKCU "${STUDY}" "" "Sightwalk study"
  WriteRegStr HKCU "${STUDY}\DefaultIcon" "" "${HOME}\sightwalk.ico"
  WriteRegStr HKCU "${STUDY}\Application" ApplicationName "Sightwalk"
  WriteRegStr HKCU "${STUDY}\shell\open\command" "" '"${HOME}\pythonw.exe" ${START} open "%1"'

  WriteRegStr HKCU "${LISTED}" DisplayName "Sightwalk"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "${HOME}\sightwalk.ico"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"${UNINSTALLER}"'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
  !insertmacro Register add
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  ReadRegStr $0 HKCU "${LISTED}" InstallLocation
  ${If} $0 == $INSTDIR ; else a later install in another folder has taken these over
    Delete "$SMPROGRAMS\Sightwalk.lnk"
    DeleteRegKey HKCU "Software\Classes\.sightwalk"
    DeleteRegKey HKCU "${STUDY}"
    DeleteRegKey HKCU "${LISTED}"
  ${EndIf}
  !insertmacro Register remove
  RMDir /r "${HOME}"
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR" ; only if it is empty
SectionEnd
